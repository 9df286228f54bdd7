# Builds the libraries for macOS and Windows from the unpacked sources in SOURCES. gRPC's own build
# would add xDS, RE2, c-ares and protobuf, none of which a plugin uses.
cmake_minimum_required(VERSION 3.22)
project(libraries LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 14)
add_compile_options(-Os -w -ffunction-sections -fdata-sections -fstack-protector-strong
  -ffile-prefix-map=${SOURCES}/= -ffile-prefix-map=${CMAKE_INSTALL_PREFIX}/=
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
add_compile_definitions(NDEBUG)
include_directories(${CMAKE_INSTALL_PREFIX}/include ${SOURCES}/zlib)
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
else()
  add_compile_definitions(__APPLE_USE_RFC_3542 HAVE_UNISTD_H)
endif()

# Installs a library, with the pkg-config module that the provider's build asks for.
function(install_library name module version)
  install(TARGETS ${name} DESTINATION lib)
  file(WRITE ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig/${module}.pc
    "Name: ${module}\nDescription: ${module}\nVersion: ${version}\n"
    "Libs: -L\${pcfiledir}/.. -l${name} ${ARGN}\nCflags: -I\${pcfiledir}/../../include\n")
endfunction()

file(GLOB zlib ${SOURCES}/zlib/*.c)
list(FILTER zlib EXCLUDE REGEX "/gz[a-z]*.c$")
add_library(z STATIC ${zlib})
# Without this, zlib takes macOS for the classic Mac OS, and defines fdopen away.
target_compile_definitions(z PRIVATE fdopen=fdopen)
install_library(z zlib 1.2)

add_library(cjson STATIC ${SOURCES}/cjson/cJSON.c)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS)
install_library(cjson libcjson 1.7)
install(FILES ${SOURCES}/cjson/cJSON.h DESTINATION include/cjson)

add_library(protobuf-c STATIC ${SOURCES}/protobuf-c/protobuf-c/protobuf-c.c)
install_library(protobuf-c libprotobuf-c 1.4)
install(FILES ${SOURCES}/protobuf-c/protobuf-c/protobuf-c.h DESTINATION include/protobuf-c)

file(GLOB yaml ${SOURCES}/libyaml/src/*.c)
add_library(yaml STATIC ${yaml})
target_include_directories(yaml PRIVATE ${SOURCES}/libyaml/include)
target_compile_definitions(yaml PRIVATE YAML_DECLARE_STATIC YAML_VERSION_STRING="0.2.5"
  YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5)
install_library(yaml yaml-0.1 0.2)
install(FILES ${SOURCES}/libyaml/include/yaml.h DESTINATION include)

set(MSGPACK_ENDIAN_LITTLE_BYTE 1)
set(MSGPACK_ENDIAN_BIG_BYTE 0)
foreach(header sysdep pack_template)
  configure_file(${SOURCES}/msgpack-c/cmake/${header}.h.in
    ${CMAKE_INSTALL_PREFIX}/include/msgpack/${header}.h @ONLY)
endforeach()
file(COPY ${SOURCES}/msgpack-c/include/ DESTINATION ${CMAKE_INSTALL_PREFIX}/include)
file(GLOB msgpack ${SOURCES}/msgpack-c/src/*.c)
add_library(msgpackc STATIC ${msgpack})
target_compile_definitions(msgpackc PRIVATE MSGPACK_DLLEXPORT=)
install_library(msgpackc msgpack 4.0)

# The sources that gRPC's own build lists for its core.
file(READ ${SOURCES}/grpc/CMakeLists.txt listing)
foreach(target grpc gpr upb address_sorting)
  string(REGEX MATCH "add_library\\(${target}\n[^)]*" block "${listing}")
  string(REGEX MATCHALL "[^ \n]+\\.cc?" files "${block}")
  list(APPEND grpc ${files})
endforeach()
list(REMOVE_DUPLICATES grpc)
set(kept ${grpc})
list(FILTER kept INCLUDE REGEX "upb-generated.*(orca|validate/validate)")
foreach(unused /xds/ /envoy/ /rbac /rls google_c2p upbdefs-generated /opencensus/ /udpa/ /validate/
    /expr/ /matchers grpc_authorization_engine server_config_selector /google_default/google
    credentials/external channel_creds_registry_init)
  list(FILTER grpc EXCLUDE REGEX ${unused})
endforeach()
list(APPEND grpc ${kept})
list(TRANSFORM grpc PREPEND ${SOURCES}/grpc/)

file(GLOB_RECURSE abseil ${SOURCES}/abseil/absl/*.cc)
list(FILTER abseil EXCLUDE REGEX
  "absl/.*(test|benchmark|/flags/|gentables|print_hash_of|mock|failure_signal|scoped_set_env|chi_square)")

# Each file includes the same large headers, so groups of them compile several times faster.
# Neighbours tend to have the same private names, so they go to different groups.
add_library(grpc STATIC ${grpc} ${abseil})
set_target_properties(grpc PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set(grouped ${grpc} ${abseil})
list(FILTER grouped INCLUDE REGEX "\\.cc$")
set(group 0)
foreach(file ${grouped})
  math(EXPR group "(${group} + 1) % 22")
  if(NOT file MATCHES "/(aes_gcm|tcp_posix|tcp_server_posix|tcp_windows|deadline_filter|numbers)\\.cc$")
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
target_compile_definitions(grpc PRIVATE GRPC_NO_XDS GRPC_NO_RLS GRPC_ARES=0)
target_compile_options(grpc PRIVATE -Wno-missing-template-arg-list-after-template-kw)
foreach(folder . include src/core/ext/upb-generated third_party/upb third_party/xxhash
    third_party/address_sorting/include ../abseil)
  target_include_directories(grpc PRIVATE ${SOURCES}/grpc/${folder})
endforeach()
install_library(grpc grpc 29.0 -lz)
install(DIRECTORY ${SOURCES}/grpc/include/grpc DESTINATION include)

if(WIN32)
  # curl has a ready configuration for Windows, which spares its slow checks.
  file(GLOB curl ${SOURCES}/curl/lib/*.c ${SOURCES}/curl/lib/v*/*.c)
  add_library(curl STATIC ${curl})
  target_include_directories(curl PRIVATE ${SOURCES}/curl/include ${SOURCES}/curl/lib)
  target_compile_definitions(curl PRIVATE BUILDING_LIBCURL CURL_STATICLIB HTTP_ONLY USE_OPENSSL
    USE_IPV6 CURL_DISABLE_NTLM CURL_DISABLE_COOKIES CURL_DISABLE_NETRC CURL_DISABLE_ALTSVC
    CURL_DISABLE_HSTS CURL_DISABLE_DOH CURL_DISABLE_OPENSSL_AUTO_LOAD_CONFIG)
  install_library(curl libcurl 7.88)
  install(DIRECTORY ${SOURCES}/curl/include/curl DESTINATION include)

  add_library(cmocka STATIC ${SOURCES}/cmocka/src/cmocka.c)
  target_include_directories(cmocka PRIVATE ${SOURCES}/cmocka/include)
  target_compile_definitions(cmocka PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_STRINGS_H
    HAVE_STRUCT_TIMESPEC HAVE_GCC_THREAD_LOCAL_STORAGE CMOCKA_STATIC)
  install_library(cmocka cmocka 1.1)
  install(FILES ${SOURCES}/cmocka/include/cmocka.h DESTINATION include)
endif()
