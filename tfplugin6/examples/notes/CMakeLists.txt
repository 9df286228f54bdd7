# Builds this provider against an installed tfplugin6.
cmake_minimum_required(VERSION 3.22)
project(terraform-provider-notes LANGUAGES C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(TFPLUGIN6 REQUIRED IMPORTED_TARGET tfplugin6)
add_executable(terraform-provider-notes provider.c)
target_link_libraries(terraform-provider-notes PkgConfig::TFPLUGIN6)

enable_testing()
pkg_get_variable(helpers tfplugin6 testhelpers)
add_test(NAME cli COMMAND ${PROJECT_SOURCE_DIR}/test.sh $<TARGET_FILE:terraform-provider-notes>)
set_tests_properties(cli PROPERTIES ENVIRONMENT TFPLUGIN6_TEST_HELPERS=${helpers})
