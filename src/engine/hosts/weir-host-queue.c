#include "weir-host-queue.h"

#include "weir-server-reason.h"
#include "weir-verbose.h"

WeirHostQueue *
weir_host_queue_new (WeirListTools *tools,
                     WeirHostTable *table,
                     const char *name,
                     WeirThrottleGroup *group)
{
  WeirHostQueue *self = g_new0 (WeirHostQueue, 1);

  self->tools = tools;
  self->host = weir_host_join (table, name, tools->options, self);
  self->state = weir_host_state_new (self->host->name);
  self->key = weir_throttle_key_new_in_group (group, self);
  self->link.data = self;
  self->host_runs = g_array_new (FALSE, FALSE, sizeof (guint));
  self->speed.since = weir_list_tools_now (tools);
  weir_host_queues_update (self->host);
  return self;
}

void
weir_host_queue_free (WeirHostQueue *self)
{
  weir_host_leave (self->host, self);
  weir_throttle_key_free (self->key);
  weir_host_state_free (self->state);
  g_array_unref (self->host_runs);
  g_clear_pointer (&self->known_file, weir_file_free);
  g_free (self);
}

WeirHostStanding
weir_host_queue_get_standing (const WeirHostQueue *self)
{
  return weir_host_state_get (self->state, weir_list_tools_now (self->tools));
}

gint64
weir_host_queue_get_opening (const WeirHostQueue *self)
{
  gint64 opening = weir_host_queue_get_standing (self).opens;

  for (const GSList *link = self->host->queues; link != NULL; link = link->next)
    if (link->data != self)
      opening = MAX (opening, weir_host_queue_get_standing (link->data).opens_for_others);
  return opening;
}

void
weir_host_queues_update (WeirHost *host)
{
  for (const GSList *link = host->queues; link != NULL; link = link->next)
    {
      const WeirHostQueue *queue = link->data;
      guint used_by_others = host->n_active - (queue->n_running - queue->n_suspended);
      gboolean is_full = used_by_others >= host->limit;

      /* To the throttle a limit of 0 means none, so a queue with no slot left rests instead. */
      weir_throttle_key_set_limit (queue->key, is_full ? 1 : host->limit - used_by_others);
      weir_throttle_key_rest_until (queue->key,
                                    is_full ? WEIR_NEVER : weir_host_queue_get_opening (queue));
    }
}

gboolean
weir_host_queue_apply_state (WeirHostQueue *self)
{
  WeirHostStanding standing = weir_host_queue_get_standing (self);
  gboolean rests = standing.rest_until > self->told_rest;
  g_autofree char *reason = rests ? weir_server_reason_strip (standing.rest_reason) : NULL;

  self->told_rest = standing.rest_until;
  weir_host_queues_update (self->host);
  if (!rests)
    return FALSE;
  weir_verbose (NULL, "%s: rests for %.1f s, after %s", self->host->name,
                (double) (standing.rest_until - weir_list_tools_now (self->tools)) / G_USEC_PER_SEC,
                reason);
  weir_host_note_rest (self->host, standing.rest_until);
  return TRUE;
}
