// The decisions that need a form of their own. Each stays open, with the reason, while its edit is refused.
#pragma once

#include "analysis/llk/review/actions.h"
#include "ui/llk/parts.h"

namespace assay::llk {

/// `chosen` are lines that have been selected already.
void askToAnnotate(QWidget* parent, const PageContext& context, const Entry& entry,
                   const std::vector<Quotation>& chosen);
void askToEscalate(QWidget* parent, const PageContext& context, const Entry& entry,
                   const std::vector<Quotation>& chosen);

void askToDecideSeam(QWidget* parent, const PageContext& context, const Seam& seam, SeamState state);
void askToRaiseRace(QWidget* parent, const PageContext& context, const Seam& seam);
void askToAddSeam(QWidget* parent, const PageContext& context);

/// Extracts, audits and opens. `last` may be null; otherwise the new run follows it.
void askForNewAudit(QWidget* parent, const Services& services, const Run* last,
                    const std::function<void(const QString&)>& open);

} // namespace assay::llk
