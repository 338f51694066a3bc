// The shape of a grid or of a block of threads. acl.h has it too, so it brings no other name with it.
#pragma once

struct dim3 {
  constexpr dim3() = default;
  /// Takes any integers, in braces too.
  template <typename X, typename Y = unsigned, typename Z = unsigned,
            typename = decltype(static_cast<unsigned>(X{}) + X{})>
  constexpr dim3(X dimx, Y dimy = 1, Z dimz = 1)
      : x(static_cast<unsigned>(dimx)), y(static_cast<unsigned>(dimy)), z(static_cast<unsigned>(dimz)) {}

  unsigned x = 1, y = 1, z = 1;
};
