// The 32 bits of a shared configuration word, in a lane for each thread that writes it.
#pragma once

#include "analysis/llk/publish/seam_graph.h"
#include "views/exporter.h"
#include "views/theme.h"

#include <QWidget>

namespace assay::llk {

class WordBitsView : public QWidget, public Exporter {
    Q_OBJECT

public:
    explicit WordBitsView(const Theme& theme);

    /// With no writers it hides.
    void setWriters(std::span<const Writer> writers);
    std::vector<Export> exports() override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paint(QPainter& painter) const;

    const Theme& m_theme;
    WordBits m_bits;
};

} // namespace assay::llk
