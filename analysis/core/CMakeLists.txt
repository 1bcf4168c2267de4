assay_library(assay_core .)
target_link_libraries(assay_core
    PUBLIC fmt::fmt tl::expected TBB::tbb
    PRIVATE Qt6::Core nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::isal PkgConfig::xxhash PkgConfig::zstd
            PkgConfig::xlsxwriter PkgConfig::re2 PkgConfig::cmark PkgConfig::yaml "${CMARK_EXTENSIONS_LIBRARY}"
            "${CSV_LIBRARY}")
assay_embed_texts(report_page report/page.html report/style.css)
set_source_files_properties(report/export.cpp PROPERTIES COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
