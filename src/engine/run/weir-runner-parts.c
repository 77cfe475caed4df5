/* Makes the runner's parts, and passes what each reports to those that need it. */

#include <glib/gstdio.h>

#include "weir-moved-folder.h"
#include "weir-recovery.h"
#include "weir-runner-private.h"

/* ---- What the parts report ---- */

static WeirStop
is_stopped (guint id, gpointer user_data)
{
  return weir_row_edits_find_stop (((WeirRunner *) user_data)->edits, id);
}

static gboolean
is_next (guint id, gpointer user_data)
{
  return weir_row_edits_put_next (((WeirRunner *) user_data)->edits, id);
}

/* Rows that a person adds later deserve a try; the rest of a long import does not. */
static gboolean
forgives (gpointer user_data)
{
  WeirRunner *self = user_data;

  return weir_runner_is_interactive (self) && !weir_importer_is_busy (self->importer);
}

static void
on_failed_fast (gpointer self)
{
  weir_runner_stop (self, WEIR_ENDING_FAIL_FAST);
}

static void
on_file_lost (const WeirFile *file, gpointer user_data)
{
  WeirRunner *self = user_data;

  self->totals.summary.completed--;
  weir_publisher_add_event (self->setup.publisher, weir_run_totals_conclude (&self->totals, file));
}

static void
on_results_written (gboolean some_wait, const GError *error, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (some_wait)
    weir_scheduler_look_again (self->scheduler);
  if (error != NULL)
    weir_runner_meet_trouble (error->message, 0, self);
  weir_runner_review (self);
}

static void
on_rows_changed (gpointer user_data)
{
  WeirRunner *self = user_data;

  weir_scheduler_look_again (self->scheduler);
  weir_size_counter_count_soon (self->sizes, self->options->folder);
  weir_runner_review (self);
}

static void
count_report (WeirRunner *self, const WeirImportReport *report)
{
  if (report->renewed > 0)
    weir_scheduler_reload_rows (self->scheduler);
  if (self->setup.mode == WEIR_ENGINE_BATCH)
    {
      self->totals.summary.skipped += report->already_there;
      self->totals.summary.verified += report->verified;
    }
}

static void
on_imported (const WeirImportReport *report, gpointer self)
{
  count_report (self, report);
  weir_runner_publish (self);
}

static void
on_listed (const WeirImportReport *report, GPtrArray *pages, gpointer user_data)
{
  WeirRunner *self = user_data;
  gsize n_pages;
  g_autofree gpointer *rows = g_ptr_array_steal (pages, &n_pages);

  g_ptr_array_unref (pages);
  count_report (self, report);
  for (gsize i = 0; i < n_pages; i++)
    weir_scheduler_add_page (self->scheduler, rows[i]);
}

static guint
get_room_for_pages (gpointer user_data)
{
  return weir_scheduler_get_room_for_pages (((WeirRunner *) user_data)->scheduler);
}

/* A change must find the rows as the changes before it, and a cancelled run, have left them. */
static gboolean
is_settled (gboolean first, gpointer user_data)
{
  WeirRunner *self = user_data;

  self->edit_awaits_writer &= !first;
  if (self->state == WEIR_RUN_STOPPING ||
      (!self->edit_awaits_writer && weir_scheduler_is_stopping_rows (self->scheduler)))
    return FALSE;

  if (!self->edit_awaits_writer)
    weir_result_writer_hurry (self->writer);
  self->edit_awaits_writer = TRUE;
  return weir_result_writer_has_caught_up (self->writer);
}

static void
call_after_arrivals (WeirCall call, gpointer data, gpointer user_data)
{
  weir_scheduler_call_after_arrivals (((WeirRunner *) user_data)->scheduler, call, data);
}

static void
on_work_done (const GError *error, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (error != NULL)
    weir_publisher_add_problem (self->setup.publisher, error->message);
  on_rows_changed (self);
}

/* ---- Life cycle ---- */

static void
assemble (WeirRunner *self)
{
  static const WeirResultWriterFuncs writer_funcs = { on_file_lost, on_results_written };
  static const WeirSchedulerFuncs scheduler_funcs = { is_stopped,
                                                      is_next,
                                                      weir_runner_expects_rows,
                                                      forgives,
                                                      weir_runner_meet_trouble,
                                                      on_failed_fast,
                                                      weir_runner_review,
                                                      weir_runner_wind_down,
                                                      weir_runner_touch };
  static const WeirImporterFuncs importer_funcs = { on_rows_changed, on_imported };
  static const WeirRowEditsFuncs edits_funcs = { is_settled, call_after_arrivals, on_work_done };
  static const WeirSetupWorkerFuncs setup_funcs = { on_work_done, weir_runner_resume };
  static const WeirListerFuncs lister_funcs = { on_rows_changed, on_listed, get_room_for_pages };
  const WeirRunnerSetup *with = &self->setup;

  self->closing = g_cancellable_new ();
  self->sites = weir_sites_new ();
  self->tick = weir_alarm_new (with->clock, weir_runner_tick, self);
  self->registry = weir_name_registry_new (with->store, self->part_suffix);
  weir_name_registry_set_folder (self->registry, self->options->folder);
  self->tools = (WeirTransferTools){ with->transport,
                                     weir_disk_new (self->registry, with->home),
                                     with->shared->limiter,
                                     weir_worker_new (with->home),
                                     with->clock,
                                     self->part_suffix,
                                     weir_lister_new (&(WeirListerSetup){
                                         with->mode, with->store, with->publisher, with->home,
                                         &lister_funcs, self }) };
  self->writer = weir_result_writer_new (with->store, self->part_suffix, with->clock, with->home,
                                         &writer_funcs, self);
  self->scheduler = weir_scheduler_new (
      &(WeirSchedulerSetup){ with->shared, &self->tools, with->store, with->home, with->publisher,
                             self->writer, &self->totals, with->random,
                             weir_runner_is_interactive (self) || with->mode == WEIR_ENGINE_PREVIEW,
                             &scheduler_funcs, self });
  self->importer = weir_importer_new (
      &(WeirImporterSetup){ with->mode, with->store, self->registry, with->publisher, with->home,
                            self->closing, &importer_funcs, self, self->sites });
  self->edits = weir_row_edits_new (with->store, self->part_suffix, with->home, self->closing,
                                    &edits_funcs, self);
  self->setup_worker =
      weir_setup_worker_new (with->transport, with->clock, with->home, &setup_funcs, self);

  self->sizes = weir_size_counter_new (with->store, with->clock, with->home, &self->totals,
                                       self->closing, weir_runner_touch, self);

  weir_rate_limiter_set_rate (self->tools.limiter, self->options->limit_rate);
  weir_scheduler_set_options (self->scheduler, self->options);
}

static void
note_stored_site (gpointer url, gpointer sites)
{
  weir_sites_add (sites, url, FALSE);
}

static gboolean
open_list (WeirRunner *self, GError **error)
{
  WeirStore *store = self->setup.store;

  if (!weir_moved_folder_follow (store, self->options->folder, self->part_suffix, error) ||
      !weir_recover (store, self->options, error))
    return FALSE;

  weir_store_begin (store);
  (weir_runner_is_interactive (self) ? weir_store_continue_list : weir_store_start_list) (store);
  weir_store_each_listed_host (store, note_stored_site, self->sites);
  return weir_store_commit (store, error);
}

WeirRunner *
weir_runner_new (const WeirRunnerSetup *setup, const WeirOptions *options, GError **error)
{
  WeirRunner *self = g_new (WeirRunner, 1);
  g_autoptr (WeirOptions) bound = NULL;
  g_autoptr (GError) problem = NULL;

  *self =
      (WeirRunner){ *setup, weir_options_copy (options), weir_options_dup_part_suffix (options) };
  assemble (self);

  bound = weir_runner_dup_bound_options (self);
  if (!weir_setup_worker_apply_now (self->setup_worker, bound, &problem) &&
      !weir_runner_is_interactive (self))
    g_propagate_error (error, g_steal_pointer (&problem));
  else if (open_list (self, error))
    {
      if (problem != NULL)
        weir_publisher_add_problem (setup->publisher, problem->message);

      /* Only the last step of the path: the rest may be a drive that is not plugged in. */
      if (weir_runner_is_interactive (self) && options->folder != NULL)
        g_mkdir (options->folder, 0777);
      if (weir_runner_is_interactive (self))
        weir_runner_change_rows (self, WEIR_ROWS_FORGET, NULL);
      return self;
    }

  weir_runner_free (self);
  return NULL;
}

void
weir_runner_free (WeirRunner *self)
{
  weir_size_counter_free (self->sizes);
  weir_setup_worker_free (self->setup_worker);
  weir_row_edits_free (self->edits);
  weir_importer_free (self->importer);
  weir_scheduler_free (self->scheduler);
  weir_result_writer_free (self->writer);
  weir_lister_free (self->tools.lister);
  weir_worker_free (self->tools.checker);
  weir_disk_free (self->tools.disk);
  weir_name_registry_free (self->registry);
  weir_alarm_free (self->tick);
  g_object_unref (self->closing);
  weir_options_free (self->options);
  g_free (self->part_suffix);
  weir_sites_free (self->sites);
  g_free (self->header_site);
  g_free (self->trouble);
  g_free (self);
}
