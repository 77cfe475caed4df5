#include "config.h"

#include "weir-column-dialog.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-compat.h"
#include "weir-shorten.h"

#define MAX_NAME_CHARACTERS 60

typedef struct
{
  GtkWidget *parent;  /* (owned) */
  GtkWidget *choices; /* (unowned) The box has a check button for each column. */
  WeirImportJob *job; /* (owned) */
  WeirImportFunc func;
} ColumnDialog;

static void
dialog_free (gpointer data, GClosure *closure)
{
  g_autofree ColumnDialog *dialog = data;

  g_object_unref (dialog->parent);
  weir_import_job_free (dialog->job);
}

static void
on_add (ColumnDialog *dialog)
{
  WeirImport import = *dialog->job->import;
  GtkWidget *choice = gtk_widget_get_first_child (dialog->choices);
  g_autoptr (GPtrArray) columns = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (char **column = dialog->job->report->columns; *column != NULL; column++)
    {
      if (gtk_check_button_get_active (GTK_CHECK_BUTTON (choice)))
        g_ptr_array_add (columns, *column);
      choice = gtk_widget_get_next_sibling (choice);
    }
  import.columns = (const char *const *) columns->pdata;
  if (columns->len > 0)
    dialog->func (dialog->parent, &import);
}

static void
on_toggled (GtkWidget *alert, GtkWidget *toggled)
{
  gboolean any = FALSE;

  for (GtkWidget *choice = gtk_widget_get_first_child (gtk_widget_get_parent (toggled));
       choice != NULL; choice = gtk_widget_get_next_sibling (choice))
    any |= gtk_check_button_get_active (GTK_CHECK_BUTTON (choice));
  weir_compat_alert_enable_response (alert, "accept", any);
}

static GtkWidget *
make_choices (GStrv columns)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);

  for (char **column = columns; *column != NULL; column++)
    {
      g_autofree char *name = weir_shorten (*column, MAX_NAME_CHARACTERS);

      gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_CHECK_BUTTON, "label", name, NULL));
    }
  return box;
}

/* Finds the column to tick at first. Data portals often put the links to thumbnails and landing
 * pages before the link to the data. */
static GtkWidget *
find_likeliest (GtkWidget *choices)
{
  GtkWidget *first = gtk_widget_get_first_child (choices);

  for (GtkWidget *choice = first; choice != NULL; choice = gtk_widget_get_next_sibling (choice))
    if (strcasestr (gtk_check_button_get_label (GTK_CHECK_BUTTON (choice)), "download") != NULL)
      return choice;
  return first;
}

void
weir_column_dialog_present (GtkWidget *parent, WeirImportJob *job, WeirImportFunc func)
{
  ColumnDialog dialog = { .parent = g_object_ref (parent),
                          .choices = make_choices (job->report->columns),
                          .job = job,
                          .func = func };
  g_autofree char *title = weir_import_job_dup_title (job);
  /* Translators: %s is the name of a file. */
  g_autofree char *body =
      g_strdup_printf (_ ("Tick the columns of “%s” that hold the files’ links."), title);
  GtkWidget *likeliest = find_likeliest (dialog.choices);
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", dialog.choices, "propagate-natural-height",
                    TRUE, "max-content-height", 240, NULL);
  GtkWidget *alert =
      weir_compat_confirmation_new (_ ("Which Columns?"), body, _ ("_Add"), scroller);

  g_signal_connect_data (alert, "response::accept", G_CALLBACK (on_add),
                         g_memdup2 (&dialog, sizeof dialog), dialog_free, G_CONNECT_SWAPPED);
  for (GtkWidget *choice = gtk_widget_get_first_child (dialog.choices); choice != NULL;
       choice = gtk_widget_get_next_sibling (choice))
    g_signal_connect_object (choice, "toggled", G_CALLBACK (on_toggled), alert, G_CONNECT_SWAPPED);
  gtk_check_button_set_active (GTK_CHECK_BUTTON (likeliest), TRUE);
  weir_compat_dialog_present (alert, parent);
  gtk_widget_grab_focus (likeliest);
}
