# shellcheck shell=bash
# What can be tested of the other systems on Linux.

# Writes a script at $1 that runs the rest.
write_wrapper() {
  local file=$1
  shift
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${*@Q}" >"$file"
  chmod +x "$file"
}

# Starts wine with a prefix of its own in $1, and writes $1/wine to run a program there.
start_wine() {
  need_apt wine64
  # The server's socket depends on TMPDIR. No program here needs .NET or a browser engine.
  WINE_ENVIRONMENT=(env -u TMPDIR WINEPREFIX="$1/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8 WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=')
  write_wrapper "$1/wine" "${WINE_ENVIRONMENT[@]}" /usr/lib/wine/wine64
  mkdir "$1/prefix"
  "${WINE_ENVIRONMENT[@]}" /usr/lib/wine/wineserver64 --persistent &>/dev/null </dev/null
  "$1/wine" wineboot --init &>/dev/null </dev/null || die "wine did not start"
}

stop_wine() {
  [ -z "${WINE_ENVIRONMENT+set}" ] || "${WINE_ENVIRONMENT[@]}" /usr/lib/wine/wineserver64 --kill || true
}

# Runs clang-tidy on a system's own file, with the headers that zig has for it.
tidy_platform_file() {
  local file=$1 platform=$2 target=$3 folder includes=()
  shift 3
  need_apt clang-tidy
  need_cross_libraries "$platform"
  for folder in "$@"; do includes+=(-isystem "$(dirname "$ZIG")/lib/libc/include/$folder"); done
  quietly clang-tidy --quiet "$ROOT/tfplugin6/platform/$file" -- -target "$target" -nostdlibinc "${includes[@]}" \
    -isystem "$STATIC_PREFIX/include" -I "$ROOT/tfplugin6" -I "$ROOT/tfplugin6/include" -DNOGDI
}

# Compiles every file for Windows, and links nothing. That needs only the libraries' headers, so it
# takes the machine's: building the libraries takes ten minutes.
compile_for_windows() {
  local prefix=$ROOT/build/windows-headers header
  need_c_libraries
  need_zig
  write_zig_wrappers "$prefix/bin" x86_64-windows-gnu
  rm -rf "$prefix/include"
  mkdir "$prefix/include"
  for header in /usr/include{,/"$(gcc -dumpmachine)"}/{cjson,curl,grpc,msgpack,msgpack.h,openssl,protobuf-c,yaml.h}; do
    [ ! -e "$header" ] || cp -rs "$header" "$prefix/include"
  done
  configure windows-objects --toolchain "$ROOT/scripts/lib/cross/toolchain.cmake" -DCROSS_SYSTEM=Windows \
    -DCROSS_TOOLS="$prefix/bin" -DSPOT_STATIC_PREFIX="$prefix" -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug
  quietly cmake --build "$ROOT/build/windows-objects" --target tfplugin6 spot_provider "$ROOT/src/main.c^"
}

unit_test_under_wine() {
  need_cross_libraries windows_amd64
  # The prefix is new in each run, so the emulator is found through the environment.
  PKG_CONFIG_LIBDIR=$STATIC_PREFIX/lib/pkgconfig compile windows-tests "${CROSS_OPTIONS[@]}" \
    -DSPOT_STATIC_PREFIX="$STATIC_PREFIX" -DCMAKE_CROSSCOMPILING_EMULATOR=$'sh;-c;exec "$SPOT_WINE" "$@";-'
  quietly ctest --test-dir "$ROOT/build/windows-tests" --output-on-failure --no-tests=error
}

# Leaves build/current-grpc/terraform-provider-spot, from a plain CMake build.
compile_with_current_grpc() {
  local prefix
  need_tools grpc
  prefix=$(tool_prefix grpc)
  # With no limit, pkgconf 1.8 takes minutes over all the paths through Abseil's requirements.
  PKG_CONFIG_MAXIMUM_TRAVERSE_DEPTH=3 PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
    compile current-grpc -DBUILD_TESTING=OFF -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath,$prefix/lib"
  ldd "$ROOT/build/current-grpc/terraform-provider-spot" | grep "$prefix/lib/libgrpc" >/dev/null || die "the build did not take conda-forge's gRPC"
}
