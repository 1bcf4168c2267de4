// The facts of each kind of sealed document: its schema, where its descriptors are, and what its id covers.
#pragma once

#include "analysis/ppu/evidence/evidence.h"

namespace assay::ppu {

// What people write, or their harness does.
inline constexpr std::string_view kManifestSchema = "ppu-fixed-slot-timeline-manifest/v5";
inline constexpr std::string_view kDictionarySchema = "ppu-fixed-slot-events/v2";
inline constexpr std::string_view kCollectionSchema = "ppu-acu-collection/v2";
inline constexpr std::string_view kSpecSchema = "ppu-calibration-spec/v1";
inline constexpr std::string_view kPlanSchema = "ppu-critical-path-plan/v2";
inline constexpr std::string_view kCanonicalSchema = "ppu-fixed-slot-canonical/v5";

/// A value of the payload that the document repeats. Both places are JSON pointers.
struct PayloadPart {
    std::string inPayload;
    std::string inDocument; ///< the same if empty
    bool isView = false;
};

struct Schema {
    Kind kind;
    std::string_view name;
    std::string_view title;  ///< "ACU extraction"
    std::string_view route;  ///< under which a journal cites it; empty if none does
    std::string_view scope;  ///< "device-global" or "owner-local", or what else its numbers describe
    std::string_view suffix; ///< after an output prefix; empty if the output is one file
    std::vector<std::string_view> descriptorKeys;
    std::vector<PayloadPart> payload; ///< empty if it has no id
};

[[nodiscard]] std::span<const Schema> schemas();
[[nodiscard]] const Schema& schemaOf(Kind kind);
/// Whatever its version; null if it is of no sealed document.
[[nodiscard]] const Schema* schemaNamed(std::string_view name);
[[nodiscard]] bool isVersionOf(std::string_view name, std::string_view schema);

struct Binding {
    std::string role; ///< the key that it is under
    Field descriptor;
    bool isOutput = false;
};

/// Every descriptor of a sealed document.
[[nodiscard]] std::vector<Binding> bindingsIn(const Field& document, const Schema& schema);

/// With its payload and `evidence.id`.
[[nodiscard]] Json documentOf(const Evidence& evidence, const std::filesystem::path& folder);
[[nodiscard]] std::string idOf(const Evidence& evidence);
/// EV-ID: the stored id is the digest of the stored payload, which agrees with its document.
void requireSealed(const Field& document, const Schema& schema);

} // namespace assay::ppu
