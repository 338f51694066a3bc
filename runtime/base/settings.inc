// Every setting, once. Each row gives a member of Settings, a variable, an option of `belay` and a row of
// docs/settings.md. A setting that has no option has "" for it, and a switch has "" for the name of its value.
//
// BELAY_SETTING(type, member, default, scope, variable, option, name of the value, help)

BELAY_SETTING(std::string, soc, "", kRun, "BELAY_SOC", "--soc", "PART",
              "The part to simulate. By default it is the one that the kernels were built for, or else Ascend910B1 "
              "for dav-2201 and Ascend950PR_9589 for dav-3510.")
BELAY_SETTING(Count, devices, 8, kRun, "BELAY_DEVICES", "", "N", "The number of devices, 8 by default.")
BELAY_SETTING(std::optional<Count>, threads, std::nullopt, kRun, "BELAY_THREADS", "", "N",
              "Host threads for a launch. The default is one for each processor.")
BELAY_SETTING(std::optional<Seconds>, time_limit, std::nullopt, kRun, "BELAY_TIME_LIMIT", "--time-limit", "SECONDS",
              "Stops a launch that has used this much CPU time. By default there is no limit.")
BELAY_SETTING(std::optional<uint32_t>, shake, std::nullopt, kRun, "BELAY_SHAKE", "--shake", "SEED",
              "Runs pipes, cores and streams in another order that the device allows, with garbage in fresh memory.")
BELAY_SETTING(Path, cover, "", kRun, "BELAY_COVER", "--cover", "DIR",
              "Counts the lines, branches and tiling keys that run, and writes coverage.info and index.html there.")
BELAY_SETTING(std::optional<Count>, superkernel, std::nullopt, kRun, "BELAY_SUPERKERNEL", "--superkernel", "BLOCKS",
              "Runs the function that SK_BIND gives a kernel in its place, as a part of a fused launch of this many blocks.")
BELAY_SETTING(LogLevel, log, LogLevel::kWarning, kRun, "BELAY_LOG", "", "LEVEL",
              "debug, info, warn (the default), error or off. At info, each launch is logged.")

BELAY_SETTING(std::optional<bool>, check, std::nullopt, kCheck, "BELAY_CHECK", "--check", "",
              "Runs the checker. Any other setting of the checker does so too, unless this one is 0.")
BELAY_SETTING(bool, strict, false, kCheck, "BELAY_CHECK_STRICT", "--strict", "", "Fails on warnings too.")
BELAY_SETTING(bool, leaks, false, kCheck, "BELAY_CHECK_LEAKS", "--leaks", "",
              "Warns of device memory that is never freed, or that no kernel uses.")
BELAY_SETTING(std::string, only, "", kCheck, "BELAY_CHECK_ONLY", "--only", "KIND,...",
              "Reports only these kinds of finding, and whatever stops a launch or skips an instruction.")
BELAY_SETTING(Path, suppressions, "", kCheck, "BELAY_CHECK_SUPPRESSIONS", "--suppressions", "FILE",
              "Hides the findings that this file names, unless they stop a launch.")
BELAY_SETTING(Path, write_suppressions, "", kCheck, "BELAY_CHECK_WRITE_SUPPRESSIONS", "--write-suppressions", "FILE",
              "Adds a rule for each finding to this suppression file, by kind and function.")
BELAY_SETTING(Path, sarif, "", kCheck, "BELAY_CHECK_SARIF", "--sarif", "FILE",
              "Also writes the findings as SARIF 2.1.0. %p in the name stands for the process ID.")

BELAY_SETTING(Path, profile, "", kProfile, "BELAY_PROFILE", "--out", "DIR",
              "Runs the profiler, and writes summary.json, trace.json and report.html there. %p in the name stands "
              "for the process ID.")
BELAY_SETTING(Path, baseline, "", kProfile, "BELAY_PROFILE_BASELINE", "--baseline", "FILE",
              "Runs the profiler, and fails if a kernel of this summary.json is slower now, faults or is not launched.")
BELAY_SETTING(Percent, threshold, 5, kProfile, "BELAY_PROFILE_THRESHOLD", "--threshold", "PERCENT",
              "The slowdown that the baseline allows, 5 by default.")
BELAY_SETTING(Path, costs, "", kProfile, "BELAY_PROFILE_COSTS", "--costs", "FILE",
              "Estimates with these constants, which belay calibrate has written, in place of Belay's own.")
BELAY_SETTING(bool, record, false, kProfile, "BELAY_PROFILE_RECORD", "--record", "",
              "Also saves each launch as a recording for belay calibrate.")

BELAY_SETTING(Path, cache, "", kBuild, "BELAY_CACHE", "", "DIR",
              "The folder for precompiled headers and programs. The default is ~/.cache/belay.")
BELAY_SETTING(uint32_t, cache_mib, 2048, kBuild, "BELAY_CACHE_MIB", "", "N",
              "The size past which the cache drops its oldest entries, 2048 by default. Those used in the last ten "
              "minutes stay.")
BELAY_SETTING(bool, precompiles, true, kBuild, "BELAY_PCH", "", "", "0 compiles without precompiled headers.")
BELAY_SETTING(std::string, clang, "", kBuild, "BELAY_CLANG", "", "PROGRAM",
              "The clang to run. The default is the one that built Belay.")

BELAY_SETTING(Path, journal, "", kPrivate, "BELAY_JOURNAL", "", "FILE",
              "Where the processes below a belay command record what they meet.")
