find_package(SQLite3 3.38 REQUIRED)
find_path(PROTOZERO_HEADERS protozero/pbf_reader.hpp REQUIRED)

assay_library(assay_trace .)
target_include_directories(assay_trace SYSTEM PRIVATE "${PROTOZERO_HEADERS}")
target_link_libraries(assay_trace
    PUBLIC assay_core
    PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson SQLite::SQLite3 PkgConfig::isal PkgConfig::lz4
            PkgConfig::re2)
assay_embed_texts(trace_resources trace/*.tsv trace/*.txt trace/*.sql trace/*.ops trace/models/*.ops trace/platforms/*.json)

# A cache entry is trusted only by a build whose reader has the same sources as the one that wrote it.
assay_sources(reader_files ${PROJECT_SOURCE_DIR}/analysis/core ${PROJECT_SOURCE_DIR}/analysis/trace)
set(digest_header "${PROJECT_BINARY_DIR}/generated/reader_digest.h")
add_custom_command(OUTPUT "${digest_header}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${digest_header}" "-DFILES=${reader_files}"
            -P "${PROJECT_SOURCE_DIR}/cmake/digest.cmake"
    DEPENDS ${reader_files}
    VERBATIM)
add_custom_target(assay_generated DEPENDS "${digest_header}")
add_dependencies(assay_trace assay_generated)
