-- One row for each subscriber of a part, or of one month in it: id, label and the cells as text.
-- `rows` is the part's file, or a batch of a cluster's table.
{% import "reading/conversions.sql" as convert %}
{% import "reading/times.sql" as times %}
select
    {% if id %}
    {{ convert.exact_id(id) }} as id,
    {% else %}
    (row_number() over () + {{ rows_before }})::varchar as id,
    {% endif %}
    {{ convert.label(label, labels) }} as label,
    *
from {{ rows }}
{% if month_cells %}
where {{ times.month_cell(month_fields, zone) }} in ({{ month_cells | map("literal") | join(", ") }})
{% endif %}
