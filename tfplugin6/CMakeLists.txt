cmake_minimum_required(VERSION 3.22)
project(tfplugin6 VERSION 0.4.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests and the example" ON)
set(CMAKE_C_STANDARD 11)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_program(PROTOC_C protoc-c REQUIRED)
pkg_search_module(MSGPACK REQUIRED msgpack-c msgpack)

# An enclosing project may define this target first, to choose how the libraries are linked.
if(NOT TARGET tfplugin6_dependencies)
  pkg_check_modules(NEEDED REQUIRED grpc>=23 libprotobuf-c libcrypto>=3 libcjson)
  add_library(tfplugin6_dependencies INTERFACE)
  target_include_directories(tfplugin6_dependencies SYSTEM INTERFACE
    ${NEEDED_INCLUDE_DIRS} ${MSGPACK_INCLUDE_DIRS})
  target_link_libraries(tfplugin6_dependencies INTERFACE
    ${NEEDED_LINK_LIBRARIES} ${MSGPACK_LINK_LIBRARIES} Threads::Threads m)
endif()

add_custom_command(
  OUTPUT wire.pb-c.c wire.pb-c.h
  COMMAND ${PROTOC_C} --c_out=. -I${PROJECT_SOURCE_DIR}/proto wire.proto
  DEPENDS proto/wire.proto)

file(GLOB sources CONFIGURE_DEPENDS base/*.c value/*.c server/*.c lifecycle/*.c)
add_library(tfplugin6 STATIC ${sources} wire.pb-c.c)
if(WIN32)
  target_sources(tfplugin6 PRIVATE platform/windows.c)
  target_compile_definitions(tfplugin6 PUBLIC _POSIX_THREAD_SAFE_FUNCTIONS NOGDI)
  target_link_libraries(tfplugin6 PUBLIC ws2_32 crypt32 bcrypt advapi32 user32 dbghelp)
  # zig's linker embeds a manifest that it is given.
  target_link_options(tfplugin6 INTERFACE ${PROJECT_SOURCE_DIR}/platform/windows.manifest)
elseif(APPLE)
  target_sources(tfplugin6 PRIVATE platform/macos.c platform/posix.c platform/posix_crash.c)
else()
  target_sources(tfplugin6 PRIVATE platform/linux.c platform/posix.c platform/posix_crash.c)
endif()
set_target_properties(tfplugin6 PROPERTIES POSITION_INDEPENDENT_CODE ${PROJECT_IS_TOP_LEVEL})
target_compile_definitions(tfplugin6 PRIVATE _DEFAULT_SOURCE)
target_include_directories(tfplugin6 PUBLIC include PRIVATE . ${PROJECT_BINARY_DIR})
target_link_libraries(tfplugin6 PUBLIC tfplugin6_dependencies)

include(cmake/tests.cmake)
if(BUILD_TESTING)
  enable_testing()
  tfplugin6_add_tests(tfplugin6 . ${PROJECT_BINARY_DIR})
endif()
if(TARGET old_cjson_linux_test)
  target_link_options(old_cjson_linux_test PRIVATE LINKER:--wrap=cJSON_ParseWithLengthOpts)
endif()
if(BUILD_TESTING AND NOT CMAKE_CROSSCOMPILING)
  foreach(folder examples/notes tests/schemas tests/releases/0.2.0 tests/releases/0.3.0)
    string(MAKE_C_IDENTIFIER ${folder} name)
    add_executable(${name} ${folder}/provider.c)
    target_link_libraries(${name} tfplugin6)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/${folder}/test.sh $<TARGET_FILE:${name}>)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                                            TFPLUGIN6_TEST_HELPERS=${PROJECT_SOURCE_DIR}/tests/cli.sh)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  set(msgpack_module ${MSGPACK_MODULE_NAME})
  file(RELATIVE_PATH libdir_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
  configure_file(cmake/tfplugin6.pc.in tfplugin6.pc @ONLY)
  install(TARGETS tfplugin6)
  install(DIRECTORY include/tfplugin6 TYPE INCLUDE)
  install(FILES tests/cli.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/tfplugin6)
  install(FILES ${PROJECT_BINARY_DIR}/tfplugin6.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
