# assay_sources(VAR FOLDER...): the C++ files in those folders and below.
function(assay_sources variable)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND "/*.h" OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${sources} ${headers})
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# assay_library(NAME FOLDER): a static library of everything in FOLDER.
function(assay_library name folder)
    assay_sources(files ${folder})
    add_library(${name} STATIC ${files})
    target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}" PRIVATE "${PROJECT_BINARY_DIR}")
endfunction()

# assay_embed_text(FILE CONSTANT): makes generated/<FILE's stem>.h, which holds the file as a std::string_view.
function(assay_embed_text file constant)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    cmake_path(GET file STEM stem)
    file(READ "${file}" text)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${stem}.h" @ONLY CONTENT
        "#pragma once\n#include <string_view>\ninline constexpr std::string_view @constant@ = R\"text(@text@)text\";\n")
endfunction()
