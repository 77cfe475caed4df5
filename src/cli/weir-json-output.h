#pragma once

#include "weir-event.h"
#include "weir-folder-status.h"
#include "weir-progress.h"

G_BEGIN_DECLS

/* Each of these functions appends one JSON object to @line, without a newline. */
void weir_json_output_append_event (GString *line, const WeirEvent *event);
void weir_json_output_append_summary (GString *line,
                                      const WeirSummary *summary,
                                      const WeirProgress *progress);

void weir_json_output_append_audit (GString *line, const WeirAudit *audit);

/* Unlike the other functions, this one appends several lines, and ends each. */
void weir_json_output_append_status (GString *text, const WeirFolderStatus *status);

G_END_DECLS
