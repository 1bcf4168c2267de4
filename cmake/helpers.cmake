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

# For a folder that only passes calls on, where full optimisation would double the build and gain nothing.
macro(assay_optimise_for_build_time)
    add_compile_options($<$<CONFIG:Release>:-O1>)
endmacro()

# assay_embed_texts(NAME GLOB...): makes generated/NAME.inc, a list of {"path", "text"} for those files of resources/.
function(assay_embed_texts name)
    set(root "${PROJECT_SOURCE_DIR}/resources")
    list(TRANSFORM ARGN PREPEND "${root}/")
    file(GLOB files CONFIGURE_DEPENDS RELATIVE "${root}" ${ARGN})
    set(entries "")
    foreach(file IN LISTS files)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${file}")
        file(READ "${root}/${file}" text)
        string(APPEND entries "{\"${file}\", R\"text(${text})text\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${name}.inc" @ONLY CONTENT "@entries@")
endfunction()
