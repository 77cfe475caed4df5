#pragma once

#include "weir-event.h"
#include "weir-progress.h"

G_BEGIN_DECLS

/* Each appends one object on one line, without the line's end. */
void weir_json_output_append_event (GString *line, const WeirEvent *event);
void weir_json_output_append_summary (GString *line,
                                      const WeirSummary *summary,
                                      const WeirProgress *progress);

void weir_json_output_append_audit (GString *line, const WeirAudit *audit);

G_END_DECLS
