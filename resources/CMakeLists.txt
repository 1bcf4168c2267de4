# The programs look for the example at ../share/assay/example from their own folder.
file(GLOB_RECURSE example_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" example/*)
foreach(file IN LISTS example_files)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/share/assay/${file}" COPYONLY)
endforeach()
