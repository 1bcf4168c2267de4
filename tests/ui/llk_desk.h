// The window beside a copy of the example's audit.
#pragma once

#include "tests/support/workbench.h"
#include "tests/unit/llk/sample.h"

#include <QLineEdit>
#include <QListView>
#include <QPushButton>

namespace assay::llk {

struct Desk {
    Sample sample;
    test::Workbench workbench{{1280, 720}};

    void show(const QString& page)
    {
        workbench.window.sources().currentView()->pages().showPage(page);
        workbench.settle();
    }

    void fill(const QString& name, const QString& text) { workbench.find<QLineEdit>(name).setText(text); }
    void push(const QString& name) { workbench.click(workbench.find<QPushButton>(name)); }
    [[nodiscard]] Review saved() const { return valueOf(readReview(sample.review())); }

    bool comesToShow(const QString& text)
    {
        return QTest::qWaitFor([&] { return workbench.shows(text); });
    }

    void chooseSite(const QString& words)
    {
        show("worklist");
        workbench.find<QListView>("Worklist").parentWidget()->findChild<QLineEdit*>()->setText(words);
        workbench.find<QListView>("Worklist").setFocus();
    }
};

} // namespace assay::llk
