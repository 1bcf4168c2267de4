cmake_minimum_required(VERSION 3.25)
project(Assay VERSION 0.2.0 LANGUAGES CXX)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/helpers.cmake)

# Each layer may use only those above it in this list.
add_subdirectory(analysis)
add_subdirectory(models)
add_subdirectory(views)
add_subdirectory(ui)
add_subdirectory(app)

add_subdirectory(resources)
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
