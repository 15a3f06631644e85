-- One row for each row of a batch of a cluster's table: snapshot, id, label and the cells as text.
{% import "reading/conversions.sql" as convert %}
select
    {{ convert.exact_id(id) }} as id,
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
from {{ batch | identifier }}
