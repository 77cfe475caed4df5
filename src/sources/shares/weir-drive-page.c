#include "config.h"

#include "weir-drive-page.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-html-input.h"
#include "weir-xml-input.h"

#define LONGEST_TEXT 4096
#define MAX_ENTRIES 100000

typedef struct
{
  WeirDrivePage *page; /* (unowned) */
  GString *target;     /* (unowned) (nullable) Text goes here until an element ends. */
  gboolean is_in_form;
} Reader;

static void
free_string (gpointer string)
{
  if (string != NULL)
    g_string_free (string, TRUE);
}

static GString *
get_last (GPtrArray *strings)
{
  return strings->len > 0 ? strings->pdata[strings->len - 1] : NULL;
}

static void
read_form (Reader *reader, WeirHtmlInput *input)
{
  g_autofree char *id = weir_html_input_dup_attribute (input, "id");
  g_autofree char *action = weir_html_input_dup_attribute (input, "action");

  reader->is_in_form =
      g_strcmp0 (id, "download-form") == 0 && action != NULL && reader->page->form_url == NULL;
  if (reader->is_in_form)
    reader->page->form_url = g_string_new (action);
}

static void
read_field (GString *url, WeirHtmlInput *input)
{
  g_autofree char *type = weir_html_input_dup_attribute (input, "type");
  g_autofree char *name = weir_html_input_dup_attribute (input, "name");
  g_autofree char *value = weir_html_input_dup_attribute (input, "value");

  if (g_strcmp0 (type, "hidden") != 0 || name == NULL || value == NULL)
    return;
  g_string_append_c (url, strchr (url->str, '?') != NULL ? '&' : '?');
  g_string_append_uri_escaped (url, name, NULL, FALSE);
  g_string_append_c (url, '=');
  g_string_append_uri_escaped (url, value, NULL, FALSE);
}

static void
on_start (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Reader *reader = user_data;
  WeirDrivePage *page = reader->page;
  g_autofree char *given = weir_html_input_dup_attribute (input, "class");
  g_autofree char *classes = g_strconcat (" ", given != NULL ? given : "", " ", NULL);
  g_autofree char *href = weir_html_input_dup_attribute (input, "href");
  GString *link = get_last (page->links);

  page->is_folder |= weir_xml_is_among ("flip-entries", classes);
  if (page->links->len > MAX_ENTRIES)
    weir_html_input_stop (
        input, g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                    _ ("the folder has more than the limit of 100,000 entries")));
  else if (weir_xml_is_among ("flip-entry", classes))
    {
      g_ptr_array_add (page->links, g_string_new (NULL));
      g_ptr_array_add (page->names, g_string_new (NULL));
    }
  else if (weir_xml_is_among ("flip-entry-title", classes))
    reader->target = get_last (page->names);
  else if (weir_xml_is_among ("uc-error-subcaption", classes))
    reader->target = page->error;
  else if (g_str_equal (element, "title") && page->title->len == 0)
    reader->target = page->title;
  else if (g_str_equal (element, "a") && href != NULL && link != NULL && link->len == 0)
    g_string_append (link, href);
  else if (g_str_equal (element, "form"))
    read_form (reader, input);
  else if (g_str_equal (element, "input") && reader->is_in_form)
    read_field (page->form_url, input);
}

static void
on_end (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Reader *reader = user_data;

  reader->target = NULL;
  reader->is_in_form &= !g_str_equal (element, "form");
}

static void
on_text (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data)
{
  Reader *reader = user_data;

  if (reader->target != NULL && reader->target->len + length <= LONGEST_TEXT)
    g_string_append_len (reader->target, text, (gssize) length);
}

gboolean
weir_drive_page_read (WeirDrivePage *self,
                      const char *html,
                      GCancellable *cancellable,
                      GError **error)
{
  static const WeirHtmlFuncs funcs = { .start = on_start, .end = on_end, .text = on_text };

  *self = (WeirDrivePage){ .title = g_string_new (NULL),
                           .error = g_string_new (NULL),
                           .links = g_ptr_array_new_with_free_func (free_string),
                           .names = g_ptr_array_new_with_free_func (free_string) };
  return weir_html_read (html, strlen (html), weir_read_budget_start (cancellable), &funcs,
                         &(Reader){ .page = self }, error);
}

void
weir_drive_page_clear (WeirDrivePage *self)
{
  g_clear_pointer (&self->title, free_string);
  g_clear_pointer (&self->error, free_string);
  g_clear_pointer (&self->form_url, free_string);
  g_clear_pointer (&self->links, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
}
