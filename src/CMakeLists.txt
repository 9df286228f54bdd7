add_compile_definitions(SPOT_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/src/(tests/.*|main.c)$")
add_library(spot_provider STATIC ${sources})
target_include_directories(spot_provider PUBLIC .)
target_link_libraries(spot_provider PUBLIC tfplugin6)

add_executable(terraform-provider-spot main.c)
target_link_libraries(terraform-provider-spot spot_provider)
set_target_properties(terraform-provider-spot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

tfplugin6_add_tests(spot_provider . ${PROJECT_SOURCE_DIR}/tfplugin6)
if(TARGET session_linux_test)
  target_link_options(session_linux_test PRIVATE LINKER:--wrap=spot_http_send,--wrap=tf_now)
endif()
