// A dialog of labelled fields. It stays open, and says why, until what was typed is accepted; then it deletes itself.
#pragma once

#include "analysis/core/diagnostic.h"
#include "views/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>

class QFormLayout;

namespace assay {

class FormDialog : public QDialog {
    Q_OBJECT

public:
    enum class PathKind : std::uint8_t { File, Folder };

    /// `verb` is on the button that accepts.
    FormDialog(QWidget* parent, const QString& title, const QString& verb);

    /// Each field has its label as its accessible name.
    QLineEdit* addLine(const QString& label, const QString& text = {}, const QString& placeholder = {});
    QPlainTextEdit* addText(const QString& label, const QString& text = {}, const QString& placeholder = {});
    QComboBox* addChoice(const QString& label, const QStringList& choices);
    QCheckBox* addCheck(const QString& label, bool isChecked = false);
    QLineEdit* addPath(const QString& label, PathKind kind, const QString& path = {});
    /// Across both columns if the label is empty.
    void addRow(const QString& label, QWidget* field);
    QLabel* addNote(const QString& text);

    /// Calls it now, and after each change to a field that has been added.
    void onEdit(const std::function<void()>& show);

    void openFor(std::function<Result<>()> take);
    /// For work that takes time: `start` must lead to a call of `conclude`.
    void openForJob(std::function<void()> start);
    void conclude(const Result<>& outcome);

private:
    void scrollIfTall();

    QFormLayout* m_form;
    QLabel* m_error;
    QHBoxLayout* m_buttons;
    QPushButton* m_accept;
    std::function<void()> m_start;
};

} // namespace assay
