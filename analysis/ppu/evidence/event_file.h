// A JSON file with one list of events, which is too long to parse whole.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

class EventFile {
public:
    /// It has no events if `listKey` is empty.
    EventFile(std::string text, std::filesystem::path file, std::string_view listKey);
    EventFile(const EventFile&) = delete;
    EventFile& operator=(const EventFile&) = delete;
    ~EventFile() = default;

    /// All else, with that list empty.
    [[nodiscard]] const Tree& head() const { return m_head; }
    [[nodiscard]] std::size_t size() const { return m_events.size(); }
    /// A rejection by `take` gets the event's line and number.
    void read(std::size_t event, const std::function<void(const Field&)>& take) const;

private:
    void split(std::string_view listKey);

    std::string m_text;
    std::filesystem::path m_file;
    Tree m_head{nullptr};
    std::vector<std::string_view> m_events;
};

/// EV-DERIVED: the stored file has the values of `output`, however another writer has laid them out.
void requireSameOutput(const Descriptor& stored, const SideOutput& output, const Progress& progress);

} // namespace assay::ppu
