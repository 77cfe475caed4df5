#pragma once

#include "weir-event.h"
#include "weir-progress.h"

G_BEGIN_DECLS

/* Each of these functions appends one JSON object to @line, without a newline. */
void weir_json_output_append_event (GString *line, const WeirEvent *event);
void weir_json_output_append_summary (GString *line,
                                      const WeirSummary *summary,
                                      const WeirProgress *progress);

void weir_json_output_append_audit (GString *line, const WeirAudit *audit);

G_END_DECLS
