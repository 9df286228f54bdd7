# Builds this provider against an installed tfplugin6.
cmake_minimum_required(VERSION 3.22)
project(terraform-provider-notes LANGUAGES C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(TFPLUGIN6 REQUIRED IMPORTED_TARGET tfplugin6)
add_executable(terraform-provider-notes provider.c)
target_link_libraries(terraform-provider-notes PkgConfig::TFPLUGIN6)
