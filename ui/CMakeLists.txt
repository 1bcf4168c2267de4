assay_library(assay_ui .)
set_target_properties(assay_ui PROPERTIES AUTOMOC ON)
target_link_libraries(assay_ui PUBLIC assay_views)
target_precompile_headers(assay_ui REUSE_FROM assay_views)
