find_program(PROTOC_C protoc-c REQUIRED)
add_custom_command(
  OUTPUT wire.pb-c.c wire.pb-c.h
  COMMAND ${PROTOC_C} --c_out=. -I${CMAKE_CURRENT_SOURCE_DIR}/proto wire.proto
  DEPENDS proto/wire.proto)

file(GLOB sources CONFIGURE_DEPENDS base/*.c value/*.c server/*.c lifecycle/*.c)
add_library(tfplugin6 STATIC ${sources} wire.pb-c.c)
target_include_directories(tfplugin6 PUBLIC include PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tfplugin6 PUBLIC dependencies)

add_tests_of(tfplugin6 . ${CMAKE_CURRENT_BINARY_DIR})
