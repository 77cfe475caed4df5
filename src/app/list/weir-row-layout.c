#include "weir-row-layout.h"

struct _WeirRowLayout
{
  GObject parent_instance;

  gboolean narrow;
  gboolean has_hosts;
  char *first_host; /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirRowLayout, weir_row_layout, G_TYPE_OBJECT)

static guint changed_signal;

static void
change (WeirRowLayout *self, gboolean *flag, gboolean value)
{
  if (*flag == value)
    return;
  *flag = value;
  g_signal_emit (self, changed_signal, 0);
}

static void
weir_row_layout_finalize (GObject *object)
{
  g_free (WEIR_ROW_LAYOUT (object)->first_host);
  G_OBJECT_CLASS (weir_row_layout_parent_class)->finalize (object);
}

static void
weir_row_layout_class_init (WeirRowLayoutClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_row_layout_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_ROW_LAYOUT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_row_layout_init (WeirRowLayout *self)
{
}

gboolean
weir_row_layout_is_narrow (WeirRowLayout *self)
{
  return self->narrow;
}

void
weir_row_layout_set_narrow (WeirRowLayout *self, gboolean narrow)
{
  change (self, &self->narrow, narrow);
}

gboolean
weir_row_layout_has_hosts (WeirRowLayout *self)
{
  return self->has_hosts;
}

void
weir_row_layout_note_host (WeirRowLayout *self, const char *host)
{
  if (self->first_host == NULL)
    self->first_host = g_strdup (host);
  else if (g_strcmp0 (host, self->first_host) != 0)
    change (self, &self->has_hosts, TRUE);
}

void
weir_row_layout_forget_hosts (WeirRowLayout *self)
{
  g_clear_pointer (&self->first_host, g_free);
  change (self, &self->has_hosts, FALSE);
}
