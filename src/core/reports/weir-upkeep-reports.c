#include "config.h"

#include "weir-upkeep-reports.h"

#include <glib/gi18n-lib.h>

#include "weir-file-name.h"
#include "weir-selection.h"
#include "weir-spans.h"
#include "weir-text.h"

#define MAX_CHOICES_LENGTH 200

void
weir_source_standing_free (WeirSourceStanding *self)
{
  g_clear_pointer (&self->source, weir_source_facts_free);
  g_free (self);
}

static void
append_part (GString *text, const char *separator, const char *part)
{
  if (text->len > 0 && *part != '\0')
    g_string_append (text, separator);
  g_string_append (text, part);
}

static void
append_patterns (GString *text, GStrv globs, GStrv types)
{
  for (; globs != NULL && *globs != NULL; globs++)
    append_part (text, ", ", *globs);
  for (; types != NULL && *types != NULL; types++)
    {
      g_autofree char *glob = g_strconcat ("*.", *types, NULL);

      append_part (text, ", ", **types != '\0' ? glob : _ ("files with no extension"));
    }
}

/* Returns the path of a choice without the source's own folder. */
static const char *
get_path (const char *choice)
{
  const char *slash = strchr (choice, '/');

  return slash != NULL ? slash + 1 : choice + (*choice != '\0');
}

static gboolean
has_wanted_part (GStrv choices, const char *path)
{
  for (; g_str_has_suffix (path, "/") && *choices != NULL; choices++)
    if (**choices == '+' && g_str_has_prefix (get_path (*choices), path))
      return TRUE;
  return FALSE;
}

/* A ticked path is worth naming only if everything else has been unticked. */
static void
append_paths (GString *wanted, GString *unwanted, GStrv choices)
{
  gboolean is_picked = FALSE;

  for (GStrv choice = choices; choice != NULL && *choice != NULL; choice++)
    is_picked |= **choice == '-' && *get_path (*choice) == '\0';
  for (GStrv choice = choices; choice != NULL && *choice != NULL; choice++)
    {
      const char *path = get_path (*choice);
      /* Translators: %s is a folder, as in "All files except part of 2023/". */
      g_autofree char *part = g_strdup_printf (_ ("part of %s"), path);

      if (**choice == '-')
        append_part (unwanted, ", ", has_wanted_part (choices, path) ? part : path);
      else if (is_picked)
        append_part (wanted, ", ", path);
    }
}

static gboolean
is_empty (GStrv strings)
{
  return strings == NULL || strings[0] == NULL;
}

static gboolean
is_subset (GStrv part, GStrv whole)
{
  for (; !is_empty (part); part++)
    if (whole == NULL || !g_strv_contains ((const char *const *) whole, *part))
      return FALSE;
  return TRUE;
}

/* Returns the wanted types among @selection's patterns, or NULL unless each is like "*.nc". */
static GStrv
dup_pattern_types (const WeirSelection *selection)
{
  g_autoptr (GStrvBuilder) types = g_strv_builder_new ();

  for (GStrv glob = selection->include; !is_empty (glob); glob++)
    {
      g_autofree char *type = weir_file_name_dup_extension (*glob);

      if (!g_str_has_prefix (*glob, "*.") || g_strcmp0 (type, *glob + 2) != 0)
        return NULL;
      if (weir_selection_wants_type (selection, type))
        g_strv_builder_add (types, type);
    }
  return g_strv_builder_end (types);
}

/* A pattern such as "*.nc" reads the same as a ticked type, so the two are described as one. */
static void
simplify (WeirSelection *selection)
{
  g_auto (GStrv) types = dup_pattern_types (selection);

  if (!is_empty (types))
    {
      g_clear_pointer (&selection->include, g_strfreev);
      g_strfreev (selection->only_types);
      selection->only_types = g_steal_pointer (&types);
    }
  if (!is_empty (selection->only_types))
    g_clear_pointer (&selection->left_out_types, g_strfreev);
}

static gboolean
covers_types (const WeirSelection *wide, const WeirSelection *narrow)
{
  for (GStrv type = narrow->only_types; !is_empty (type); type++)
    if (!weir_selection_wants_type (wide, *type))
      return FALSE;
  return !is_empty (narrow->only_types) ||
         (is_empty (wide->only_types) && is_subset (wide->left_out_types, narrow->left_out_types));
}

static gboolean
is_same_set (GStrv one, GStrv other)
{
  return is_subset (one, other) && is_subset (other, one);
}

/* Returns TRUE only if @wide is sure to want every file that @narrow wants. */
static gboolean
covers (const WeirSelection *wide, const WeirSelection *narrow)
{
  return (is_empty (wide->include) ||
          (!is_empty (narrow->include) && is_subset (narrow->include, wide->include))) &&
         is_subset (wide->exclude, narrow->exclude) && covers_types (wide, narrow) &&
         (is_empty (wide->choices) || is_same_set (wide->choices, narrow->choices)) &&
         (wide->depth == 0 || (narrow->depth > 0 && narrow->depth <= wide->depth)) &&
         wide->opens_zips == narrow->opens_zips &&
         is_same_set (wide->opened_zips, narrow->opened_zips);
}

/* Of two selections that cover each other, the first is kept. */
static gboolean
is_covered (const WeirSelection *selection, const WeirSelection *all)
{
  gboolean is_earlier = TRUE;

  for (const WeirSelection *other = all; other != NULL; other = other->other)
    if (other == selection)
      is_earlier = FALSE;
    else if (covers (other, selection) && (is_earlier || !covers (selection, other)))
      return TRUE;
  return FALSE;
}

static char *
describe_selection (const WeirSelection *selection)
{
  g_autoptr (GString) wanted = g_string_new (NULL);
  g_autoptr (GString) unwanted = g_string_new (NULL);
  GString *text = g_string_new (NULL);

  append_patterns (wanted, selection->include, NULL);
  if (wanted->len > 0 && !is_empty (selection->only_types))
    {
      g_autofree char *globs = g_strdup (wanted->str);
      g_autoptr (GString) types = g_string_new (NULL);

      append_patterns (types, NULL, selection->only_types);
      /* Translators: each %s is a list of patterns, as in "*.nc that match sst_*". */
      g_string_printf (wanted, _ ("%s that match %s"), types->str, globs);
    }
  else
    append_patterns (wanted, NULL, selection->only_types);
  append_patterns (unwanted, selection->exclude, selection->left_out_types);
  append_paths (wanted, unwanted, selection->choices);

  if (wanted->len > 0 && unwanted->len > 0)
    /* Translators: each %s is a list of names or patterns, such as "*.nc, *.txt". */
    g_string_printf (text, _ ("%s, except %s"), wanted->str, unwanted->str);
  else if (unwanted->len > 0)
    /* Translators: %s is a list of names or patterns, such as "*.nc, *.txt". */
    g_string_printf (text, _ ("All files except %s"), unwanted->str);
  else
    g_string_assign (text, wanted->len > 0 ? wanted->str : _ ("All files"));
  weir_text_append_count (text, ", ",
                          ngettext ("%'u level deep", "%'u levels deep", selection->depth),
                          selection->depth);
  if (selection->opens_zips)
    append_part (text, ", ", _ ("from inside zips"));
  return g_string_free (text, FALSE);
}

char *
weir_source_describe_choices (const char *choices)
{
  g_autoptr (WeirSelection) selections = weir_selection_parse (choices);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *printable = NULL;

  for (WeirSelection *selection = selections; selection != NULL; selection = selection->other)
    simplify (selection);
  for (const WeirSelection *selection = selections; selection != NULL; selection = selection->other)
    if (!is_covered (selection, selections))
      {
        g_autofree char *part = describe_selection (selection);

        append_part (text, "; ", part);
      }
  printable = weir_text_printable (text->str);
  return weir_text_shorten (printable, MAX_CHOICES_LENGTH);
}

WeirUpdatePreview *
weir_update_preview_new (void)
{
  WeirUpdatePreview *self = g_new0 (WeirUpdatePreview, 1);

  for (WeirFileOutcome outcome = 0; outcome < WEIR_N_FILE_OUTCOMES; outcome++)
    self->of[outcome] = (WeirOutcomeGroup){ .rows = weir_spans_new (), .files = weir_files_new () };
  return self;
}

void
weir_update_preview_free (WeirUpdatePreview *self)
{
  for (WeirFileOutcome outcome = 0; outcome < WEIR_N_FILE_OUTCOMES; outcome++)
    {
      g_array_unref (self->of[outcome].rows);
      g_ptr_array_unref (self->of[outcome].files);
    }
  g_free (self);
}

/* Where nothing tells the new version's size, the saved version's is the best estimate. */
void
weir_update_preview_measure (const WeirFile *file, WeirSizes *sizes)
{
  gboolean is_listed = !weir_file_is_unsized (file);
  gint64 size = is_listed ? file->expected.size : file->saved.size;

  if (file->state != WEIR_STATE_PASSED_OVER ||
      (file->flags & (WEIR_FILE_GONE | WEIR_FILE_TO_RECHECK)))
    return;
  sizes->files++;
  sizes->bytes += MAX (size, 0);
  sizes->unsized += !is_listed && size <= 0;
  sizes->rough += is_listed ? file->expected.size_is_rough : size > 0;
}

void
weir_update_preview_add (WeirUpdatePreview *self, const WeirFile *file)
{
  WeirOutcomeGroup *group = &self->of[weir_file_get_outcome (file)];

  group->count++;
  weir_spans_add (group->rows, file->id, 0);
  if (group->files->len < WEIR_MAX_PREVIEWED_FILES)
    g_ptr_array_add (group->files, weir_file_copy (file));
  weir_update_preview_measure (file, &group->sizes);
  weir_update_preview_measure (file, &self->sizes);
}
