// Reading what a manifest and an event dictionary declare.
#pragma once

#include "analysis/ppu/timeline/receipt.h"

namespace assay::ppu {

/// Fills in all of `receipt` but the records and events. Without a buffer, what must agree with one goes unchecked.
void readDeclarations(Examiner& examiner, const Buffer* buffer, Receipt& receipt);

/// TL-OWNERS.
[[nodiscard]] std::vector<Owner> ownersIn(const Field& list, const Launch& launch);
/// TL-SITES.
[[nodiscard]] std::vector<Site> sitesIn(const Field& dictionary, std::size_t ownerCount);
/// Its texts alone, from the dictionary or from an event.
void readSiteTexts(const Field& object, Site& site);

} // namespace assay::ppu
