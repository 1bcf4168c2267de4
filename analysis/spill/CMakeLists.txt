assay_library(assay_spill .)
target_link_libraries(assay_spill PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json)
