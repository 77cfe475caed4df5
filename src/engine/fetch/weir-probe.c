#include "weir-probe.h"

#include "weir-server-reason.h"
#include "weir-source.h"

void
weir_probe_result_free (WeirProbeResult *result)
{
  g_clear_error (&result->error);
  g_free (result);
}

static void
on_reply (GObject *transport, GAsyncResult *answer, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_auto (WeirReplyFacts) facts = WEIR_REPLY_FACTS_INIT;
  WeirProbeResult result = { 0 };
  g_autoptr (WeirBody) body =
      weir_transport_open_finish (WEIR_TRANSPORT (transport), answer, &facts, &result.error);

  if (body != NULL && facts.failure != NULL)
    result.error =
        weir_server_reason_explain (&facts, g_object_get_data (G_OBJECT (task), "weir-url"));
  result.status = facts.status;
  result.retry_after = facts.retry_after;
  result.allowance = facts.allowance;
  g_task_return_pointer (task, g_memdup2 (&result, sizeof result),
                         (GDestroyNotify) weir_probe_result_free);
}

void
weir_probe_run (WeirTransport *transport, const char *url, WeirProvenance provenance, GTask *task)
{
  WeirRequest request = { url,
                          provenance,
                          .length = -1,
                          .wants = WEIR_WANT_METADATA,
                          .sign = weir_source_sign,
                          .has_waited = TRUE };

  g_object_set_data_full (G_OBJECT (task), "weir-url", g_strdup (url), g_free);
  weir_transport_open_async (transport, &request, g_task_get_cancellable (task), on_reply, task);
}
