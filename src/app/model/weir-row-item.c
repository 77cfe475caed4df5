#include "weir-row-item.h"

#include "weir-shorten.h"
#include "weir-url.h"

/* No row is wide enough for more characters, and laying out a whole 16 KiB URL would take a
 * frame. */
#define MAX_NAME_CHARACTERS 255

struct _WeirRowItem
{
  GObject parent_instance;

  guint id;
  gboolean stale;
  WeirFile *file; /* (owned) (nullable) */
  char *name;     /* (owned) (nullable) */
  char *host;     /* (owned) (nullable) */
  WeirRowLook look;
};

G_DEFINE_FINAL_TYPE (WeirRowItem, weir_row_item, G_TYPE_OBJECT)

static guint changed_signal;

static void
unload (WeirRowItem *self)
{
  self->stale = TRUE;
  g_clear_pointer (&self->file, weir_file_free);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->host, g_free);
}

static WeirRowContext
find_context (WeirRowItem *self, const WeirProgress *progress)
{
  WeirRowContext context = { .run = progress->state };

  for (guint i = 0; context.activity == NULL && i < progress->activities->len; i++)
    if (g_array_index (progress->activities, WeirActivity, i).id == self->id)
      context.activity = &g_array_index (progress->activities, WeirActivity, i);
  for (guint i = 0; context.host == NULL && i < progress->hosts->len; i++)
    if (g_str_equal (g_array_index (progress->hosts, WeirHostStatus, i).name, self->host))
      context.host = &g_array_index (progress->hosts, WeirHostStatus, i);
  return context;
}

static gboolean
update_look (WeirRowItem *self, const WeirProgress *progress)
{
  WeirRowContext context = find_context (self, progress);
  WeirRowLook before = self->look;
  gboolean changed;

  weir_row_look_init (&self->look, self->file, &context);
  changed = !weir_row_look_equal (&before, &self->look);
  weir_row_look_clear (&before);
  return changed;
}

static void
weir_row_item_finalize (GObject *object)
{
  WeirRowItem *self = WEIR_ROW_ITEM (object);

  unload (self);
  weir_row_look_clear (&self->look);
  G_OBJECT_CLASS (weir_row_item_parent_class)->finalize (object);
}

static void
weir_row_item_class_init (WeirRowItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_row_item_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_ROW_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_row_item_init (WeirRowItem *self)
{
  self->stale = TRUE;
}

WeirRowItem *
weir_row_item_new (guint id)
{
  WeirRowItem *self = g_object_new (WEIR_TYPE_ROW_ITEM, NULL);

  self->id = id;
  return self;
}

guint
weir_row_item_get_id (WeirRowItem *self)
{
  return self->id;
}

void
weir_row_item_reassign (WeirRowItem *self, guint id)
{
  if (id == self->id)
    return;
  self->id = id;
  unload (self);
  g_signal_emit (self, changed_signal, 0);
}

const WeirFile *
weir_row_item_get_file (WeirRowItem *self)
{
  return self->file;
}

const WeirRowLook *
weir_row_item_get_look (WeirRowItem *self)
{
  return self->file != NULL ? &self->look : NULL;
}

const char *
weir_row_item_get_name (WeirRowItem *self)
{
  return self->name;
}

const char *
weir_row_item_get_host (WeirRowItem *self)
{
  return self->host;
}

void
weir_row_item_mark_stale (WeirRowItem *self)
{
  self->stale = TRUE;
}

void
weir_row_item_fill (WeirRowItem *self, const WeirFile *file, const WeirProgress *progress)
{
  g_autofree char *name = weir_file_dup_title (file);

  unload (self);
  self->file = weir_file_copy (file);
  self->name = weir_shorten (name, MAX_NAME_CHARACTERS);
  self->host = weir_url_dup_host (file->links.url);
  self->stale = FALSE;
  update_look (self, progress);
  g_signal_emit (self, changed_signal, 0);
}

void
weir_row_item_follow (WeirRowItem *self, const WeirProgress *progress)
{
  if (!self->stale && weir_state_get_group (self->file->state) == WEIR_GROUP_WAITING &&
      update_look (self, progress))
    g_signal_emit (self, changed_signal, 0);
}
