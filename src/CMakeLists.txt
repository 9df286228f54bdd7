add_compile_definitions(SPOT_VERSION="${PROJECT_VERSION}")

# A layer's headers are on the include path only of the layers above it.
function(add_layer name below)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  add_library(spot_${name} STATIC ${sources})
  target_include_directories(spot_${name} PUBLIC ${name} ${folders})
  target_link_libraries(spot_${name} PUBLIC ${below})
endfunction()

add_layer(api tfplugin6)
add_layer(engine spot_api)
add_layer(features spot_engine)
add_layer(kinds spot_features)
add_layer(sources spot_features)
add_layer(resources spot_sources)
add_layer(commands "spot_kinds;spot_sources")

add_library(spot_provider STATIC provider.c)
target_link_libraries(spot_provider PUBLIC spot_commands spot_resources)

add_executable(terraform-provider-spot main.c)
target_link_libraries(terraform-provider-spot spot_provider)
set_target_properties(terraform-provider-spot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

tfplugin6_add_tests(spot_provider . ${PROJECT_SOURCE_DIR}/tfplugin6)
if(TARGET session_linux_test)
  target_link_options(session_linux_test PRIVATE LINKER:--wrap=spot_http_send,--wrap=tf_now)
endif()
