{% macro sample(sources, table, rows) %}
-- One row for each case of a bounded sample that depends only on the ids.
select {{ sources | join(", ") }}
from {{ table | identifier }}
where hash(id) % (select 1 + count(*) // {{ rows }} from {{ table | identifier }}) = 0
{% endmacro %}

{% macro deciles(sources, table) %}
-- One row: the deciles of each numeric column.
select
    {% for source in sources %}
    quantile_disc({{ source }}, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) as {{ source }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro bins(bins, max_bins) %}
-- One row for each column that has few enough bins to store: the bins and their weights.
with small_columns as (
    select position from {{ bins | identifier }} group by position having count(*) <= {{ max_bins }}
)

select position, list(bin order by bin) as bins, list(weight order by bin) as weights
from {{ bins | identifier }}
semi join small_columns using (position)
group by position
order by position
{% endmacro %}

{% macro among(table, scores, share) %}
{% from "models/sample.sql" import hash_bound %}
-- One row for each subscriber in a fixed share of all, or of those who are in `scores`.
select * from {{ table | identifier }}
where md5(concat('drift|', id)) < {{ hash_bound(share) }}
{% if scores %}
    and id in (select subscriber_id from {{ scores | identifier }})
{% endif %}
{% endmacro %}
