# Builds for CROSS_SYSTEM through the wrappers of zig in CROSS_TOOLS.
set(CMAKE_SYSTEM_NAME ${CROSS_SYSTEM})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CROSS_SYSTEM CROSS_TOOLS)
set(CMAKE_C_COMPILER ${CROSS_TOOLS}/zig-cc)
set(CMAKE_CXX_COMPILER ${CROSS_TOOLS}/zig-c++)
set(CMAKE_AR ${CROSS_TOOLS}/zig-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${CROSS_TOOLS}/zig-ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "Only shared libraries would need it")
# Each new set of link options makes zig build its runtime again, so checks only compile.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_FORCED ON)
  set(CMAKE_${language}_COMPILER_WORKS ON)
endforeach()
