{# The counts that recognise a column of plain numbers in one quick pass. #}
{% import "reading/conversions.sql" as convert %}

{% macro counts(cell, with_shapes) %}
{
    'cells': count_if({{ cell }} not in ('', ' ', 'NA', 'NULL', '\N'))::bigint,
    'plain': count_if(regexp_full_match({{ cell }}, {{ convert.plain_number }}))::bigint,
    {% if with_shapes %}
    'dotted': count_if(contains({{ cell }}, '.'))::bigint,
    'three_decimals': count_if({{ cell }} like '%.___')::bigint,
    'date_like': count_if(strlen({{ cell }}) in (6, 8) and {{ cell }} between '19' and '21')::bigint,
    {% endif %}
}
{% endmacro %}

{% macro first(path, fields, rows) %}
-- One row for each field, with the counts of its first rows.
select field, {{ counts("cell", true) }} as counts
from (
    select unnest({{ fields | list }}) as field, unnest([{{ fields | join(", ") }}]) as cell
    from (select {{ fields | join(", ") }} from read_parquet({{ path | literal }}) limit {{ rows }})
)
group by field
{% endmacro %}

{% macro whole(path, fields, with_point) %}
-- One row, with the counts of each field. Fields known to have a decimal point need no count of shapes.
select
{% for field in fields %}
    {{ counts(field, field not in with_point) }} as {{ field }},
{% endfor %}
from read_parquet({{ path | literal }})
{% endmacro %}
