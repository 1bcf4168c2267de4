# Compiler and linker settings, the same for every target so that precompiled headers can be shared.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# A designated initialiser leaves the other members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers)
# GCC 12 sees overlapping copies in std::string's insert and operator+ (its bug 105651), and an array bound in
# nlohmann's set_parents, that are not there.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict -Wno-array-bounds)
endif()
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
option(ASSAY_WERROR "Treat warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ASSAY_WERROR})

# Qt's `emit` breaks oneTBB's headers.
add_compile_definitions(QT_NO_KEYWORDS)

add_link_options(LINKER:--as-needed)
find_program(MOLD mold)
if(MOLD)
    add_link_options(-fuse-ld=mold)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()
