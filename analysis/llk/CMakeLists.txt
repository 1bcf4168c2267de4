assay_library(assay_llk .)
target_link_libraries(assay_llk PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json)
