#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* Asks for one byte of a file, to learn whether the server would send it. */

/* Takes over @task, which gets a WeirProbeResult. */
void
weir_probe_run (WeirTransport *transport, const char *url, WeirProvenance provenance, GTask *task);

typedef struct
{
  GError *error; /* Owned; nullable. */
  guint status;
  gint64 retry_after;
  WeirAllowance allowance;
} WeirProbeResult;

void weir_probe_result_free (WeirProbeResult *result);

G_END_DECLS
