#include "weir-narrow-bin.h"

/* The minimum is 360 pixels, less the frame that a window has when there is no compositor. */
#define MIN_WIDTH 348

struct _WeirNarrowBin
{
  AdwBin parent_instance;

  gboolean narrow;
  int threshold;
  int wide_minimum; /* The child's minimum width when the bin was last wide. */
  guint switch_source;
};

G_DEFINE_FINAL_TYPE (WeirNarrowBin, weir_narrow_bin, ADW_TYPE_BIN)

static GParamSpec *narrow_property;

static int
measure_minimum_width (GtkWidget *child)
{
  int minimum;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, NULL, NULL, NULL);
  return minimum;
}

/* Widgets must not change in the middle of an allocation. */
static void
switch_when_idle (gpointer data)
{
  WeirNarrowBin *self = data;

  self->switch_source = 0;
  self->narrow = !self->narrow;
  g_object_notify_by_pspec (G_OBJECT (self), narrow_property);
}

static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));

  if (orientation == GTK_ORIENTATION_VERTICAL)
    gtk_widget_measure (child, orientation,
                        for_size < 0 ? -1 : MAX (for_size, measure_minimum_width (child)), minimum,
                        natural, NULL, NULL);
  else if (WEIR_NARROW_BIN (widget)->narrow)
    *minimum = *natural = MAX (MIN_WIDTH, measure_minimum_width (child));
  else
    *minimum = *natural = MIN_WIDTH;
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeirNarrowBin *self = WEIR_NARROW_BIN (widget);
  GtkWidget *child = adw_bin_get_child (ADW_BIN (self));
  int minimum = measure_minimum_width (child);

  if (!self->narrow)
    self->wide_minimum = minimum;
  g_clear_handle_id (&self->switch_source, g_source_remove);
  if (self->narrow != (width < MAX (self->wide_minimum, self->threshold)))
    self->switch_source = g_idle_add_once (switch_when_idle, self);

  width = MAX (width, minimum);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, &minimum, NULL, NULL, NULL);
  gtk_widget_allocate (child, width, MAX (height, minimum), baseline, NULL);
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
weir_narrow_bin_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, WEIR_NARROW_BIN (object)->narrow);
}

static void
weir_narrow_bin_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WEIR_NARROW_BIN (object)->threshold = g_value_get_int (value);
}

static void
weir_narrow_bin_dispose (GObject *object)
{
  g_clear_handle_id (&WEIR_NARROW_BIN (object)->switch_source, g_source_remove);
  G_OBJECT_CLASS (weir_narrow_bin_parent_class)->dispose (object);
}

static void
weir_narrow_bin_class_init (WeirNarrowBinClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weir_narrow_bin_get_property;
  object_class->set_property = weir_narrow_bin_set_property;
  object_class->dispose = weir_narrow_bin_dispose;
  narrow_property =
      g_param_spec_boolean ("narrow", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (object_class, 1, narrow_property);
  g_object_class_install_property (object_class, 2,
                                   g_param_spec_int ("threshold", NULL, NULL, 0, G_MAXINT, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
weir_narrow_bin_init (WeirNarrowBin *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}

gboolean
weir_narrow_bin_is_narrow (WeirNarrowBin *self)
{
  return self->narrow;
}
