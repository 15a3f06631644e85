-- One row for each subscriber of a part, or of one month in it: id, label, line and the cells as text.
{% import "reading/conversions.sql" as convert %}
select
    {% if id %}
    {{ convert.exact_id(id) }} as id,
    {% else %}
    (row_number() over () + {{ rows_before }})::varchar as id,
    {% endif %}
    {% if labels %}
    case {{ label }}
        {% for cell, value in labels.items() %}
        when {{ cell | literal }} then {{ value }}
        {% endfor %}
    end::tinyint as label,
    {% else %}
    null::tinyint as label,
    {% endif %}
    *
from read_parquet({{ path | literal }})
{% if month_cells %}
where {{ convert.without_time(month) }} in ({{ month_cells | map("literal") | join(", ") }})
{% endif %}
