// Reads the NAME=NUMBER arguments with which the tuning guides try one change at a time.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

/// `settings` has the names and their defaults. Any other argument ends the program.
inline std::map<std::string, int> ReadSettings(int argc, char** argv, std::map<std::string, int> settings) {
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i], name = argument.substr(0, argument.find('='));
    const int value = name == argument ? 0 : std::atoi(argument.c_str() + name.size() + 1);
    if (settings.count(name) == 0 || value < 1) {
      std::fprintf(stderr, "%s is not NAME=NUMBER, with a number above 0. The defaults are:", argv[i]);
      for (const auto& [known, number] : settings) std::fprintf(stderr, " %s=%d", known.c_str(), number);
      std::fputs("\n", stderr);
      std::exit(2);
    }
    settings[name] = value;
  }
  return settings;
}
