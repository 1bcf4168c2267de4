// What Nsight Compute exported as CSV, from its raw page or its details page. Only the keys are decoded while reading;
// a launch's other metrics are read from the text when they are asked for.
#pragma once

#include "analysis/spill/read/ncu_cells.h"

#include <bitset>

namespace assay::spill {

/// Where a table keeps what is read. Versions differ in which columns they have, so each is found by name.
struct NcuColumns {
    std::size_t kernel = 0;
    std::optional<std::size_t> block;
    std::optional<std::size_t> cc;
    std::optional<std::size_t> section;
    std::optional<std::size_t> name; ///< only a details page has it
    std::optional<std::size_t> unit;
    std::size_t value = 0;            ///< the last that a record must reach
    std::vector<std::size_t> metrics; ///< of a raw page
    std::vector<std::pair<std::size_t, KeyMatch>> keys;
};

struct NcuTable {
    char separator = ',';
    std::vector<std::string_view> header;
    std::vector<std::string_view> units; ///< of a raw page; empty for base units
    NcuColumns columns;
};

/// In half the room of optionals, as a file may have millions of launches.
class KeyValues {
public:
    KeyValues() { m_values.all.fill(kMissing); }

    Value operator[](Key key) const { return m_values[key] != kMissing ? m_values[key] : Value(); }
    /// It is not negative.
    void set(Key key, Value value) { m_values[key] = value.value_or(kMissing); }

private:
    static constexpr double kMissing = -1;
    PerKey<double> m_values;
};

struct Launch {
    KeyValues values; ///< all but the model
    std::optional<Model> model;
    std::bitset<kWords<Key>.size()> mentioned; ///< keys that the file names, with or without a value
    std::uint32_t kernel = 0;                  ///< in NcuExport::kernels
    std::uint32_t table = 0;
    std::optional<std::int64_t> sm; ///< from the column CC
    std::uint64_t line = 0;
    std::string_view id;
    std::string_view records; ///< from the start of its first to the end of its last

    [[nodiscard]] bool has(Key key) const { return key == Key::Model ? model.has_value() : values[key].has_value(); }
};

struct MetricRow {
    std::string_view section; ///< empty on a raw page
    std::string_view name;
    std::string_view unit;
    std::string_view text;
    Value number; ///< in `unit`
};

/// Its views are of `text`.
struct NcuExport {
    std::shared_ptr<const std::string> text;
    Decimal decimal = Decimal::Point;
    std::vector<NcuTable> tables;
    std::vector<std::string> kernels;
    std::vector<Launch> launches;
    std::vector<Diagnostic> remarks;

    /// Those whose name or section contains `lowerCasePart`.
    [[nodiscard]] std::vector<MetricRow> metricsOf(const Launch& launch, std::string_view lowerCasePart = {}) const;
};

[[nodiscard]] bool looksLikeNcuExport(std::string_view text);
/// The numbers' notation is worked out unless it is given.
[[nodiscard]] Result<NcuExport> readNcuExport(const std::shared_ptr<const std::string>& text,
                                              const std::filesystem::path& file, std::optional<Decimal> decimal = {},
                                              const Progress& progress = {});

} // namespace assay::spill
