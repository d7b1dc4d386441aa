from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("submissions", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(model_name="submission", name="response"),
        migrations.AddField(
            model_name="submission", name="location", field=models.TextField(null=True)
        ),
    ]
