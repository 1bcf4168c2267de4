// The fields of a verdict, below the source so that lines can be selected meanwhile. It shows only those that the
// verdict needs, and keeps the authority from one verdict to the next. Enter saves and Esc cancels.
#pragma once

#include "ui/llk/parts.h"

class QCheckBox;
class QGridLayout;

namespace assay::llk {

class VerdictForm : public QWidget {
    Q_OBJECT

public:
    explicit VerdictForm(const PageContext& context);

    /// `subject` says what is being decided. The class can be chosen only for a new site.
    void start(const QString& subject, const Entry& model, bool isNewSite);
    [[nodiscard]] Entry entry() const;
    [[nodiscard]] QLabel& error() const { return *m_error; }

Q_SIGNALS:
    void saveWanted();
    void cancelled();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLineEdit* makeLine(const QString& name, const QString& placeholder);
    [[nodiscard]] QComboBox* makeChoice(const QString& name, const QStringList& choices);
    void addRow(const QString& label, std::initializer_list<QWidget*> fields);
    void offerAuthorities();
    void showNeededFields();

    PageContext m_context;
    Entry m_model;
    QGridLayout* m_grid;
    QLabel* m_subject;
    QComboBox* m_verdict;
    QComboBox* m_class;
    QComboBox* m_perf;
    QLineEdit* m_text;
    QLineEdit* m_because;
    QComboBox* m_authority;
    QLineEdit* m_revision;
    QLineEdit* m_date;
    QCheckBox* m_reverified;
    QLineEdit* m_fix;
    QCheckBox* m_valueGated;
    QLineEdit* m_reachability;
    QLabel* m_error;
    std::map<QWidget*, QLabel*> m_labels; ///< by the first field of their row
};

} // namespace assay::llk
