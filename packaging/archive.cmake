# cmake -DBUILD=DIR -DNAME=NAME -P archive.cmake: BUILD/NAME.tar.gz, in which assay-cli runs wherever it is unpacked.
# It brings every library but glibc, so the machine's glibc must be no older than that of the build.
set(root "${BUILD}/${NAME}")
file(REMOVE_RECURSE "${root}")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${root}" --component cli --strip
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${root}/bin/assay-cli" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so")
foreach(library IN LISTS libraries)
    file(REAL_PATH "${library}" file)
    cmake_path(GET library FILENAME name)
    configure_file("${file}" "${root}/lib/assay/${name}" COPYONLY)

    # The licence of the Debian package that it came from. dpkg knows a file under /usr, or under /, or as both.
    string(REGEX REPLACE "^/usr" "" short "${file}")
    execute_process(COMMAND dpkg-query --search "*${short}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    configure_file("/usr/share/doc/${package}/copyright" "${root}/share/doc/assay/licences/${package}" COPYONLY)
endforeach()

execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf "${NAME}.tar.gz" "${NAME}" WORKING_DIRECTORY "${BUILD}"
    COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE "${root}")
