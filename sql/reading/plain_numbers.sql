-- One row, with a struct for each field: enough to recognise a column of plain numbers in one quick pass.
{% import "reading/conversions.sql" as convert %}
select
{% for field in fields %}
    {
        'cells': count_if({{ field }} not in ('', ' ', 'NA', 'NULL', '\N'))::bigint,
        'plain': count_if(regexp_full_match({{ field }}, {{ convert.plain_number }}))::bigint,
        {% if field not in settled %}
        'dotted': count_if(contains({{ field }}, '.'))::bigint,
        'three_decimals': count_if({{ field }} like '%.___')::bigint,
        'date_like': count_if(strlen({{ field }}) in (6, 8) and {{ field }} between '19' and '21')::bigint,
        {% endif %}
    } as {{ field }},
{% endfor %}
{% if first_rows %}
from (select {{ fields | join(", ") }} from read_parquet({{ path | literal }}) limit {{ first_rows }})
{% else %}
from read_parquet({{ path | literal }})
{% endif %}
