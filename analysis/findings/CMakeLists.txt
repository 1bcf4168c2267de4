assay_library(assay_findings .)
target_link_libraries(assay_findings PUBLIC assay_trace PRIVATE nlohmann_json::nlohmann_json PkgConfig::re2)
assay_embed_texts(findings_resources findings/*.tsv)
