# Cross-compiles with Debian's GCC and its arm64 libraries, and runs the tests under qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig)
# With -L and the cross compiler's own libraries, threads hang.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
